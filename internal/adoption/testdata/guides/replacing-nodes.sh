# No cloud is here, so terraform_data stands in for the group.
sed -i '/^resource "aws_eks/,/^}/d; s/aws_eks_node_group.workers.[a-z_]*/terraform_data.workers.id/' guide.tf
echo 'resource "terraform_data" "workers" {}' >>guide.tf
